"""The inner loops, compiled as the checker's are."""
