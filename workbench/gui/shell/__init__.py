"""The main window, its menus, and the tabs that hold the panels."""
