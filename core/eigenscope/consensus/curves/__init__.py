"""Lines and circles through points in a plane, or through two columns of a table."""
