package dev.inlay.format;

/** Message text with every type and annotation, as Inlay prints it. */
final class SampleSchema {
    static final String EVERY_TYPE = """
            message every.type {
              required boolean a = 1;
              optional int32 b (INTEGER(8,false)) = -2;
              optional int32 c (DATE);
              optional int32 d (TIME(MILLIS,true));
              optional int32 e (UNKNOWN);
              optional int64 f (TIMESTAMP(NANOS,false));
              optional int64 g (DECIMAL(12,2));
              optional int96 h;
              optional float i;
              optional double j;
              optional binary k (STRING);
              optional binary l (ENUM);
              optional binary m (JSON);
              optional binary n (BSON);
              optional binary o (GEOMETRY("a, b"));
              optional binary p (GEOGRAPHY(OGC:CRS84,KARNEY));
              optional fixed_len_byte_array(16) q (UUID);
              optional fixed_len_byte_array(12) r (INTERVAL);
              optional fixed_len_byte_array(2) s (FLOAT16);
              optional group t (VARIANT(1)) {
                required binary metadata;
                required binary value;
              }
              optional group "odd ""name"";" (LIST) = 3 {
                repeated group list {
                  required group element (MAP) = 4 {
                    repeated group key_value {
                      required int32 key = 5;
                      optional group value {
                        required int64 "";
                      }
                    }
                  }
                }
              }
            }""";

    private SampleSchema() {}
}
