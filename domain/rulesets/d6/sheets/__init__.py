"""Making a sheet, by hand or from another program."""
