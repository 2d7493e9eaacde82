"""What every part uses: warnings, limits on size, files and progress."""
