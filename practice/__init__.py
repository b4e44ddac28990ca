"""Practice, as the browser and the terminal share it. Nothing here counts towards a mark."""
