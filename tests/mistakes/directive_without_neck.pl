dynamic seen/1.
