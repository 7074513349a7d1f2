"""One tree core, under C4.5, the forest and the bagged CARTs."""
