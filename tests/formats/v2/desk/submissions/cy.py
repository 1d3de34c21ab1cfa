def double(x):
    return x + 2

def square(x):
    return x ** 2
why = 'As $x^2$ grows.'
