"""Every rule, distribution and test, through each interface, on inputs of awkward shapes."""
