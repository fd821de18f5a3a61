"""What a method must provide, and the design matrices and solvers that methods share."""
