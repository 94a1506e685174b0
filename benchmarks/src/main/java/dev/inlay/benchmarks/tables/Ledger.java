package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Decimals of 38 digits: signed amounts that need more than 64 bits, their running sum, and small fees. */
final class Ledger implements Generator {
    private static final int SCALE = 18;
    static final Schema SCHEMA = Schema.of(
            required("amount", Type.decimal(38, SCALE)),
            required("balance", Type.decimal(38, SCALE)),
            optional("fee", Type.decimal(38, 6)));

    private final Dice dice = new Dice(19);
    private BigDecimal balance = BigDecimal.ZERO;

    @Override
    public void addRow(long index, RowFiller row) {
        BigInteger unscaled =
                BigInteger.valueOf(dice.bits() >> 4).multiply(BigInteger.valueOf(1 + dice.skewed(1_000_000)));
        BigDecimal amount = new BigDecimal(unscaled, SCALE);
        balance = balance.add(amount);
        row.decimal(amount).decimal(balance);
        row.nullIf(dice.chance(0.2)).decimal(BigDecimal.valueOf(5 + dice.skewed(2000), 2));
    }
}
