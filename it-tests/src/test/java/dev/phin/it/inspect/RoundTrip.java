package dev.phin.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What {@code phin ir} prints, {@code phin opt} must read, verify and print again to the letter. */
public final class RoundTrip {
    private RoundTrip() {}

    /** Checks the text of {@code phin ir} with these arguments, and returns how many methods it has. */
    public static long of(Path folder, Object... arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of("ir"));
        command.addAll(List.of(arguments));
        String printed = Run.phin(command.toArray()).succeeds().out();
        Path file = Files.writeString(folder.resolve("printed.ir"), printed);
        String again = Run.phin("opt", file).succeeds().out();

        assertThat(Arrays.mismatch(again.toCharArray(), printed.toCharArray()))
                .as("the first difference from " + file)
                .isEqualTo(-1);
        return printed.lines().filter(line -> line.endsWith(" {")).count();
    }
}
