// The C headers that vkFFT.h includes. They must come first, or they would land in the namespace around it.
#pragma once

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <memory.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
