enum { Step = 3 };
