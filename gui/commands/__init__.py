"""Every command of the window, and where it stands in the menus."""
