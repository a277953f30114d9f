"""The file formats. Faults raise InputError; what is valid but suspect gives a UserWarning."""
