#pragma once
// What is scanned, and how it gets from memory and back:
//
//   In --READ_IN--> InNumber --load--> Value --store--> OutNumber --WRITE_OUT--> Out
//
// A Value is a Number, but unsigned where the operator does not care, so that overflow wraps.
#include "common/arithmetic.cl"
#include "common/half.cl"
#include "common/wide.cl"

#if HAS_CODE
#include "declarations"
#endif

#if HAS_RECORD
typedef
#include "record"
    Record;
#endif

typedef IN_TYPE In;
typedef IN_NUMBER InNumber;
typedef NUMBER_TYPE Number;
typedef VALUE_TYPE Value;
typedef OUT_NUMBER OutNumber;
typedef OUT_TYPE Out;
typedef MARK_TYPE Mark;

#if HAS_RECORD
typedef char
    the_record_type_must_have_the_size_of_the_records[sizeof(Record) == RECORD_SIZE ? 1 : -1];
#endif

// The conversions that the planner picks from, beside those of the common files.
#define UNCHANGED(value) (value)

INLINE ushort write_f16(float value) {
    return REPRODUCIBLE && isnan(value) ? 0x7e00 : float_to_f16(value);
}

INLINE ushort write_bf16(float value) { return float_to_bf16(canonical(flush(value))); }

INLINE float write_f32(float value) { return canonical(flush(value)); }

#if HAS_F64
INLINE double write_f64(double value) {
    return REPRODUCIBLE && isnan(value) ? as_double((uint2)(0, 0x7ff80000u)) : value;
}

INLINE double wide_to_double(Wide value) { return wide_high(value) * 0x1p32 + wide_low(value); }

INLINE double signed_wide_to_double(Wide value) {
    return (int)wide_high(value) * 0x1p32 + wide_low(value);
}
#endif

// The operators. The first nine serve vectors too.
#define PLAIN_SUM(a, b) ((a) + (b))
#define PLAIN_PRODUCT(a, b) ((a) * (b))
#define PLAIN_MIN(a, b) ((b) < (a) ? (b) : (a))
#define PLAIN_MAX(a, b) ((b) > (a) ? (b) : (a))
#define FLOAT_MIN(a, b) (((b) < (a)) | ((b) != (b)) ? (b) : (a))
#define FLOAT_MAX(a, b) (((b) > (a)) | ((b) != (b)) ? (b) : (a))
#define BIT_AND(a, b) ((a) & (b))
#define BIT_OR(a, b) ((a) | (b))
#define BIT_XOR(a, b) ((a) ^ (b))
#define WIDE_MIN(a, b) (wide_less(b, a) ? (b) : (a))
#define WIDE_MAX(a, b) (wide_less(a, b) ? (b) : (a))
#define SIGNED_WIDE_MIN(a, b) (wide_less_signed(b, a) ? (b) : (a))
#define SIGNED_WIDE_MAX(a, b) (wide_less_signed(a, b) ? (b) : (a))

#if OWN_COMBINE
INLINE Value combine_values(Value a, Value b) {
    const Value combined = (
#include "combine"
    );
    return READ_VALUE(combined);
}

INLINE Value identity_value(void) {
    const Value the_identity =
#include "identity"
        ;
    return the_identity;
}
#else
// Two `ushort`s would multiply as `int`s, and overflow.
INLINE Value combine_values(PROMOTED_TYPE a, PROMOTED_TYPE b) { return OPERATOR(a, b); }

INLINE Value identity_value(void) { return IDENTITY; }
#endif
