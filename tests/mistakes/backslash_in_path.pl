folder('C:\users\kim').
