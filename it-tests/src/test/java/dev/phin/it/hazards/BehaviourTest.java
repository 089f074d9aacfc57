package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.SecondOpinion;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BehaviourTest {
    @ParameterizedTest
    @FieldSource("dev.phin.it.hazards.Build#PROGRAMS")
    void printsWhatItPrinted(String program) {
        String expected = Build.ORIGINAL.output(program);
        assertThat(expected).isNotEmpty().doesNotContain("FAILED");
        for (Build build : Build.optimized()) {
            assertThat(build.output(program)).as(build.name()).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.phin.it.hazards.Build#optimized")
    void theClassFileApiAcceptsWhatItAccepted(Build build) throws IOException {
        assertThat(SecondOpinion.rejected(List.of(build.folder())))
                .isSubsetOf(SecondOpinion.rejected(List.of(Build.ORIGINAL.folder())))
                .noneMatch(name -> name.contains("Modern"));
    }

    /** Otherwise the programs would say nothing about helpers. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "OptionalClasses.acrossHelpers",
                "Initialization$Failing.large",
                "Initialization$Constants.large",
                "LettingGo.clearedInLargeMethod",
                "LettingGo.parameterOfLargeMethod",
                "LettingGo.madeInLargeMethod",
                "Callers.large",
                "Members.init",
                "Members.clinit",
                "Members.inherited",
                "Carriers.recursive",
                "Carriers.payloads",
                "Carriers.many",
                "Annotated.marked",
                "Modern.name",
                "Modern$Early.init"
            })
    void isSplit(String method) throws IOException {
        assertThat(Build.SPLIT.classes().stream()
                        .flatMap(type -> type.methods.stream().map(own -> type.name + "." + own.name)))
                .anyMatch(name -> name.startsWith("hazards/" + method + "$phin$"));
    }
}
