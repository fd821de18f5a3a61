"""The tabs under the canvas. Each shows when the analysis offers what it needs."""
