package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.time.LocalDate;

/** Made-up trips in the shape of New York's taxi records, roughly in order of time. */
final class Trips implements Generator {
    static final Schema SCHEMA = Schema.of(
            required("vendor_id", Type.int32()),
            required("pickup_at", Type.localTimestamp(TimeUnit.MICROS)),
            required("dropoff_at", Type.localTimestamp(TimeUnit.MICROS)),
            optional("passenger_count", Type.int64()),
            required("trip_distance", Type.float64()),
            optional("rate_code", Type.int64()),
            optional("store_and_forward", Type.string()),
            required("pickup_zone", Type.int32()),
            required("dropoff_zone", Type.int32()),
            required("payment_type", Type.int64()),
            required("fare_amount", Type.float64()),
            required("extra", Type.float64()),
            required("mta_tax", Type.float64()),
            optional("tip_amount", Type.float64()),
            required("tolls_amount", Type.float64()),
            required("improvement_surcharge", Type.float64()),
            required("total_amount", Type.float64()),
            optional("congestion_surcharge", Type.float64()),
            optional("airport_fee", Type.float64()));

    private static final long FIRST_SECOND = LocalDate.of(2024, 1, 1).toEpochDay() * 86_400;
    private static final double[] EXTRAS = {0, 0, 0, 1, 1, 2.5, 2.5, 3.5, 5};

    private final Dice dice = new Dice(2);

    @Override
    public void addRow(long index, RowFiller row) {
        boolean unreported = dice.chance(0.05);
        boolean cash = dice.chance(0.2);
        boolean airport = dice.chance(0.08);
        long pickup = FIRST_SECOND + index * 9 / 10 + dice.below(3600);
        double miles = cents(0.3 + dice.exponential(airport ? 12 : 2));
        long seconds = 60 + (long) (miles * (120 + dice.below(240)));
        double fare = cents(3 + 0.7 * Math.floor(miles * 5 + seconds / 180.0));
        double extra = EXTRAS[dice.below(EXTRAS.length)];
        double tax = dice.chance(0.99) ? 0.5 : 0;
        double tip = cash ? 0 : cents(fare * (10 + 5 * dice.below(4)) / 100);
        double tolls = dice.chance(0.07) ? 6.94 : 0;
        double congestion = unreported || dice.chance(0.08) ? 0 : 2.5;
        double airportFee = airport && !unreported ? 1.75 : 0;

        row.integer(dice.chance(0.25) ? 1 : 2).integer(pickup * 1_000_000).integer((pickup + seconds) * 1_000_000);
        row.nullIf(unreported).integer(dice.chance(0.75) ? 1 : 2 + dice.below(5));
        row.real(miles);
        row.nullIf(unreported).integer(airport ? 2 + dice.below(4) : 1);
        row.nullIf(unreported).string(dice.chance(0.005) ? "Y" : "N");
        row.integer(zone()).integer(zone()).integer(cash ? 2 : 1);
        row.real(fare).real(extra).real(tax);
        row.nullIf(cash).real(tip);
        row.real(tolls).real(1).real(cents(fare + extra + tax + tip + tolls + 1 + congestion + airportFee));
        row.nullIf(unreported).real(congestion);
        row.nullIf(unreported).real(airportFee);
    }

    private int zone() {
        return 1 + ((int) dice.exponential(40)) * 37 % 265;
    }

    private static double cents(double amount) {
        return Math.rint(amount * 100) / 100;
    }
}
