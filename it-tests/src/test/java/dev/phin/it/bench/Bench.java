package dev.phin.it.bench;

import java.io.IOException;
import java.util.List;

public final class Bench {
    public static void main(String[] args) throws IOException {
        Growth.run(new Choice(List.of(args).subList(1, args.length)));
    }
}
