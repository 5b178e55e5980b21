john likes mary.
