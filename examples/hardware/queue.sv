// The control of a queue with four places. When it is full and gets a push and a pop at once, it forgets the pop.
module queue (input clock, input push, input pop);
  reg [1:0] head = 0, tail = 0;
  reg [2:0] count = 0;

  wire pops = pop && count != 0;
  wire pushes = push && (count != 4 || pops);

  always @(posedge clock) begin
    if (pushes) tail <= tail + 1;
    if (pops) head <= head + 1;
`ifdef MENDED
    count <= count + pushes - pops;
`else
    if (pushes && (!pops || count == 4)) count <= count + 1;
    else if (pops && !pushes) count <= count - 1;
`endif
  end

  always @* begin
    fits: assert (count <= 4);
    agrees: assert (count[1:0] == tail - head);
  end
endmodule
