"""The command line and reports of pqvp, a virtual platform for post-quantum cryptography hardware."""
