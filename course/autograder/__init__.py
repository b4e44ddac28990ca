"""What runs inside Gradescope. `course.gradescope` packs it."""
