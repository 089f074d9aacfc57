package dev.phin.ir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.ir.text.IrParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add n, 1                               | false | true
            div n, 2                               | false | true
            div n, 0                               | true  | false
            rem 2, n                               | true  | false
            div 1.0, 0.0                           | false | true
            array_length array                     | true  | false
            array_load int array, 0                | true  | false
            get_field Test.plain:I this            | false | true
            get_field Test.plain:I other           | true  | false
            get_field Test.shared:I this           | false | false
            get_field Test.open:I this             | false | false
            get_field Test.inherited:I this        | true  | false
            get_field Test.global:I this           | true  | false
            put_field Test.plain:I this, 1         | false | false
            put_field Test.fixed:I this, 1         | true  | false
            get_static Test.global:I               | true  | false
            instance_of Test other                 | false | true
            instance_of [[I other                  | false | true
            instance_of [LMissing; other           | true  | false
            ldc class Missing                      | true  | false
            check_cast Test other                  | true  | false
            new_array [I n                         | true  | false
            release other                          | false | false
            hold other                             | false | false
            """)
    void tellsWhatMayThrowAndWhatMayGo(String text, boolean mayThrow, boolean removable) {
        Inst inst = first(text);

        assertThat(Effects.mayThrow(inst)).as("may throw").isEqualTo(mayThrow);
        assertThat(Effects.isRemovable(Effects.of(inst))).as("removable").isEqualTo(removable);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            add n, 1                       | invoke_static A.f()V           | false
            get_field Test.plain:I this    | get_field Test.plain:I other   | false
            get_field Test.plain:I this    | put_field Test.plain:I this, 1 | true
            get_field Test.plain:I this    | get_field Test.shared:I this   | true
            get_field Test.plain:I this    | get_static A.x:I               | true
            div 1, n                       | array_length array             | true
            div 1, n                       | put_field Test.plain:I this, 1 | true
            release other                  | invoke_static A.f()V           | true
            release other                  | array_length array             | false
            """)
    void tellsWhatMustKeepItsOrder(String one, String other, boolean conflict) {
        int a = Effects.of(first(one));
        int b = Effects.of(first(other));

        assertThat(Effects.conflict(a, b)).isEqualTo(conflict);
        assertThat(Effects.conflict(b, a)).isEqualTo(conflict);
    }

    @Test
    void besideAMonitorWhateverCouldTrapCountsAsThrowing() {
        assertThat(Effects.mayThrow(first("div n, 2\nmonitor_enter this"))).isTrue();
        assertThat(Effects.mayThrow(first("add n, 2\nmonitor_enter this"))).isFalse();
    }

    private static Inst first(String instructions) {
        ClassUnit unit = IrParser.parse("""
                field private plain:I
field open:I
                field volatile shared:I
                field final fixed:I
                field static global:I
                f(I[ILTest;)V {
                b0(this, n, array, other):
                  %s
                  return
                }
                """.formatted(instructions));
        return unit.functions().getFirst().entry().first();
    }
}
