colours([red, green, blue)).
