package dev.phin.engine;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One class after optimization.
 *
 * @param name the internal name, or empty if the class could not be read
 * @param bytes the very array that came in, if nothing changed
 * @param methods every method that has code
 * @param passes what each pass did in the methods that were rewritten, by pass name
 * @param problem why the whole class was copied: it is damaged, too new or unverifiable
 */
@SuppressWarnings("ArrayRecordComponent")
public record ClassResult(
        String name,
        byte[] bytes,
        List<MethodResult> methods,
        Map<String, Tally> passes,
        @Nullable String problem) {

    /** How many changes a pass made, and the bytes of code that it reckons they saved. */
    public record Tally(int changes, int bytesSaved) {
        /** Adds this to the pass's sum. */
        public void addTo(Map<String, Tally> sums, String pass) {
            Tally sum = sums.get(pass);
            sums.put(pass, sum == null ? this : new Tally(sum.changes + changes, sum.bytesSaved + bytesSaved));
        }
    }
}
