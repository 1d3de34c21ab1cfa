def double(x):
    return x + x

def square(x):
    return x ** 2
why = 'Late.'
