def double(x):
    return x

def square(x):
    return x ** 2
