mod cases;
mod compile;
mod run;
mod tools;
