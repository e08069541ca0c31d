"""The inputs that several exercises of one subject are tried on."""
