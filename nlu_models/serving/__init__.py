"""Running trained text models. Nothing here needs torch or scikit-learn."""
