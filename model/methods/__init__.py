"""The ways of fitting a model, a folder for each family. `registry` names them all."""
