"""From submissions to marks: step marks, penalties, overrides and appeals."""
