mod cases;
mod compile;
mod library;
mod run;
mod tools;
