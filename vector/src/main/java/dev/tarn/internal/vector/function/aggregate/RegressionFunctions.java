package dev.tarn.internal.vector.function.aggregate;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.aggregate.fold.Count;
import dev.tarn.internal.vector.function.aggregate.fold.Covariance;
import dev.tarn.internal.vector.function.aggregate.state.AccumulatorFactory;

/** The aggregates of linear regression. */
final class RegressionFunctions {
    private RegressionFunctions() {}

    static void define(Library<AccumulatorFactory> library) {
        library.section("Regression");
        define(
                library,
                "regr_slope",
                Covariance.Measure.SLOPE,
                "The slope of the least-squares line that predicts y from x. Like those below, it takes the rows where neither is NULL.",
                "2.0");
        define(library, "regr_intercept", Covariance.Measure.INTERCEPT, "The y of that line where x is 0.", "1.0");
        define(
                library,
                "regr_r2",
                Covariance.Measure.DETERMINATION,
                "The share of the variance of y that the line explains.",
                "1.0");
        define(library, "regr_avgx", Covariance.Measure.SECOND_MEAN, "The mean of x.", "3.0");
        define(library, "regr_avgy", Covariance.Measure.FIRST_MEAN, "The mean of y.", "7.0");
        define(
                library,
                "regr_sxx",
                Covariance.Measure.SECOND_SQUARES,
                "The sum of the squared distances of x from its mean.",
                "14.0");
        define(library, "regr_syy", Covariance.Measure.FIRST_SQUARES, "The same for y.", "56.0");
        define(
                library,
                "regr_sxy",
                Covariance.Measure.PRODUCT_SUM,
                "The sum of the products of the two distances.",
                "28.0");
        library.define("regr_count(y, x)", "The number of rows.")
                .example("regr_count(2 * x + 1, x)", "3")
                .form(returns(BIGINT, DOUBLE, DOUBLE), (signature, arena) -> new Count(arena));
    }

    private static void define(
            Library<AccumulatorFactory> library,
            String name,
            Covariance.Measure measure,
            String description,
            String result) {
        library.define(name + "(y, x)", description)
                .example("round(" + name + "(2 * x + 1, x), 2)", result)
                .form(returns(DOUBLE, DOUBLE, DOUBLE), (signature, arena) -> new Covariance(measure, arena));
    }
}
