"""Pattern files and pictures, in and out."""
