package dev.tarn.internal.vector.data.memory;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a method that a loop calls for each value, or a class of such methods, and so lets the JIT compiler inline it. Otherwise the build
 * keeps a method out of line if it has a loop or is not small: see {@code LimitInlining}.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface PerValue {}
