package dev.phin.pass;

import dev.phin.stack.Prices;

/**
 * What the user allows and wants.
 *
 * @param forSize whether debugging may be traded for bytes: lines merged, throwing code inlined, repeats outlined
 * @param splitLimit the most bytes of code that a method should have
 */
public record Policy(boolean forSize, int splitLimit) {
    /** HotSpot compiles no method with more bytes of code. */
    public static final int HOTSPOT_LIMIT = Prices.LARGEST_COMPILED;

    /** A class file holds no method with more. */
    public static final int MAX_CODE = 65_535;
}
