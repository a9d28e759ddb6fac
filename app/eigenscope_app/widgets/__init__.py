"""Controls and plots that the views share."""
