"""The authoring API: parameters, draws, steps and their answer kinds."""
