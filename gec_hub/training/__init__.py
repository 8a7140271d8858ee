"""One training loop for every family: `run.train(recipe_files.load_recipe(name), folder)`."""
