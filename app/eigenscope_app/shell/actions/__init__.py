"""The menus, and what their actions do."""
