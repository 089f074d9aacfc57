package dev.phin.it.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Run;
import dev.phin.it.rig.Command;
import dev.phin.it.rig.RealApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Applications in many styles print the same once they are shrunk with no rules. */
class ApplicationsIT {
    static List<String> printsTheSame() {
        return RealApplication.NAMES;
    }

    @ParameterizedTest
    @MethodSource
    void printsTheSame(String name) throws IOException {
        RealApplication original = RealApplication.build(name);
        String expected = original.command().output();
        for (List<String> options : List.of(List.<String>of(), List.of("--preset", "size", "--rename"))) {
            Path folder = original.outputFolder();
            Run.phin(Command.of("shrink", original.jars(), "-o", folder, options)
                            .words()
                            .toArray())
                    .succeeds();

            assertThat(original.in(folder).command().run().output())
                    .as("with %s", options)
                    .isEqualTo(expected);
            assertThat(original.in(folder).size()).isLessThan(original.size());
        }
    }
}
