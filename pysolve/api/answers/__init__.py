"""What the questions return: objects that print, save and draw themselves."""
