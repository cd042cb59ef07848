/* gmp.h: mini-gmp stands in for GMP where that is not to be had. It is slower only on very long numbers. */
#include <stdio.h>

#include <mini-gmp.h>
#include <mini-mpq.h>
