package dev.phin.it.bench;

import dev.phin.ir.text.Names;
import java.io.IOException;
import java.util.List;

public final class Bench {
    public static void main(String[] args) throws IOException {
        Growth.run(new Names(List.of(args).subList(1, args.length)));
    }
}
