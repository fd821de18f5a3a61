"""The tabs under the canvas. Each says which kind of result it shows."""
