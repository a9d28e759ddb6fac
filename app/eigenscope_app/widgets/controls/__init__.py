"""Controls that the views and docks share."""
