"""What a class's marked work shows: statistics, common errors and evidence of copying."""
